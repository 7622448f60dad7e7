from django.urls import include, path

from judging.admin import site

urlpatterns = [
    path("", include("judging.web.urls")),
    path("", include("judging.web.reports")),
    path("", include("judging.web.analyze")),
    path("api/", include("judging.api.urls")),
    path("admin/", site.urls),
]
