from django.urls import path

from .views import cart, orders, payments

app_name = "checkout"
urlpatterns = [
    path("cart/", cart.show, name="cart"),
    path("cart/add/<text:code>/", cart.add, name="add"),
    path("cart/remove/<text:code>/", cart.remove, name="remove"),
    path("checkout/", payments.start, name="start"),
    path("checkout/test/<uuid:reference>/", payments.pretend, name="test_payment"),
    path("checkout/return/<uuid:reference>/", payments.come_back, name="return"),
    path("checkout/stripe/webhook/", payments.stripe_webhook, name="stripe_webhook"),
    path("orders/", orders.history, name="orders"),
    path("orders/<uuid:reference>/", orders.detail, name="order"),
    path("orders/<uuid:reference>/cancel/", orders.cancel, name="cancel"),
    path("library/", orders.library, name="library"),
]
