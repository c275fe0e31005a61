from typing import cast

from django.core.asgi import get_asgi_application

django_application = get_asgi_application()

from campaigns.live.asgi import Application, Streams  # noqa: E402  (it imports models, so Django must be set up)

application = Streams(cast(Application, django_application))
