FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml constraints.txt README.md ./
COPY campaigns campaigns
COPY fluffhammer fluffhammer
COPY rules rules
COPY templates templates
COPY docs/rules.md docs/rules.md
RUN python -m venv /opt/fluffhammer \
    && /opt/fluffhammer/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
COPY --from=build /opt/fluffhammer /opt/fluffhammer
# A new volume takes its owner from the folder that it is mounted on.
RUN useradd --uid 10001 --create-home fluffhammer \
    && install -d -o fluffhammer -g fluffhammer -m 700 /data
ENV PATH=/opt/fluffhammer/bin:$PATH FLUFFHAMMER_DATA_DIR=/data PYTHONUNBUFFERED=1
USER fluffhammer
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["fluffhammer", "serve", "--host", "0.0.0.0", "--port", "8000"]
