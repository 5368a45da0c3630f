"""Pictures to upload."""

import io

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from campaigns.services.campaigns import access, pictures


def saved(image, format="PNG", **options):
    written = io.BytesIO()
    image.save(written, format, **options)
    return written.getvalue()


def upload(colour="red", size=(40, 30), name="photo.png"):
    return SimpleUploadedFile(name, saved(Image.new("RGB", size, colour)), "image/png")


def kept(user, campaign_id, kind="post", **options):
    seen = access.get(user, campaign_id)
    return pictures.keep(seen, pictures.prepare(seen, upload(**options), kind))
