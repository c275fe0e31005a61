from django.urls import include, path

urlpatterns = [path("", include("morval_site.accounts.urls"))]
