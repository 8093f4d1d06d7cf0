"""The nursery's addresses, and a test that Django's own runner runs there."""

from django.test import TestCase
from django.urls import include, path
from nursery.models import Member, Plant
from rest_framework.views import APIView


class Payroll(APIView):
    def get(self, request):
        raise NotImplementedError


urlpatterns = [path("payroll/", Payroll.as_view()), path("rest/", include("recommender.api.urls"))]


class ApiTests(TestCase):
    def test_a_member_signs_in_rates_and_gets_a_list(self):
        lily, lotus, _ = (
            Plant.objects.create(name=name, habitat=habitat)
            for name, habitat in [("Lily", "pond"), ("Lotus", "pond"), ("Aloe", "desert")]
        )
        member = Member(email="member@example.com")
        member.set_password("password")
        member.save()

        def post(address, body, **headers):
            response = self.client.post(address, body, "application/json", headers=headers)
            self.assertEqual(response.status_code, 201, response.text)
            return response.json()

        token = post("/rest/tokens/", {"username": member.email, "password": "password"})["token"]
        bearer = {"Authorization": f"Bearer {token}"}
        post(
            "/rest/events/", {"id": 1, "item": lily.pk, "behaviour": "rating", "value": 5}, **bearer
        )
        first = self.client.get("/rest/shelves/for_you/", headers=bearer).json()["results"][0]
        self.assertEqual((first["item"], first["title"]), (str(lotus.pk), "Lotus"))
        self.assertEqual(self.client.get("/rest/shelves/similar/?item=7").status_code, 404)

    def test_the_schema_has_the_api_and_none_of_the_hosts_own_views(self):
        paths = self.client.get("/rest/schema/").json()["paths"]
        self.assertIn("/rest/events/", paths)
        self.assertNotIn("/payroll/", paths)
        self.assertContains(self.client.get("/rest/docs/"), "swagger-ui-bundle.js")
