"""The addresses below a campaign's marketplace/."""

from django.urls import path

from annotation.web.marketplaces import views

urlpatterns = [
    path("", views.marketplace, name="marketplace"),
    path("orders/<int:order_id>/", views.change_order, name="change-order"),
    path("orders/<int:order_id>/<int:part>/", views.order_file, name="order-file"),
    path("results/<int:file_id>/", views.payout, name="payout"),
    path("results/<int:file_id>/join/", views.join, name="join-by-results"),
    path("results/<int:file_id>/remove/", views.remove_results, name="remove-results"),
    path("results/<int:file_id>/csv/", views.payout_csv, name="payout-csv"),
]
