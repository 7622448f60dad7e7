from django.urls import include, path

urlpatterns = [
    path("", include("judging.web.urls")),
]
