from django.core.wsgi import get_wsgi_application

from . import boot

boot.setup()
application = get_wsgi_application()
