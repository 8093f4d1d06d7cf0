"""Run by Django's own runner, with the nursery's settings: see ../test_hostsite.py."""

import csv
import io
import json
from datetime import date

from django.contrib import admin
from django.contrib.staticfiles import finders
from django.core.management import call_command
from django.test import TestCase
from django.urls import reverse

from recommender.shortcuts import history, load_events, recommend, record

from .models import Member, Plant, Sale


class NurseryTests(TestCase):
    """Six members buy four of five pond plants each, and six do likewise for the desert."""

    @classmethod
    def setUpTestData(cls):
        cls.pond, cls.desert = (
            [Plant.objects.create(name=name, habitat=habitat, height=1) for name in names.split()]
            for habitat, names in [
                ("pond", "Lily Lotus Reed Iris Rush"),
                ("desert", "Agave Aloe Yucca Saguaro Cholla"),
            ]
        )
        Plant.objects.bulk_create(
            Plant(name=f"Seedling {n}", habitat="meadow", region="north" if n % 100 else "south")
            for n in range(1200)
        )
        for bed in (cls.pond, cls.desert):
            for number in range(6):
                buyer = Member.objects.create(email=f"{bed[0].habitat}{number}@example.com")
                for plant in bed:
                    if plant != bed[number % 5]:
                        Sale.objects.create(buyer=buyer, plant=plant, day=date(2024, 5, number + 1))
        cls.load_sales()
        call_command("run_recommender_jobs")
        cls.member = Member.objects.get(email="pond1@example.com")

    @staticmethod
    def load_sales():
        load_events(Sale.objects.all(), "purchase", user="buyer", item="plant", time="day")

    def test_sales_are_loaded_once_however_often_it_is_asked(self):
        self.load_sales()
        self.assertEqual(history(self.member).count(), 4)

    def test_a_member_gets_the_plant_that_they_lack_with_a_reason(self):
        best = recommend(self.member)[0]
        self.assertEqual(best.item, self.pond[1])
        self.assertIn(best.because[0].name, best.reason)

    def test_one_recorded_act_changes_the_list_without_a_rebuild(self):
        newcomer = Member.objects.create(email="new@example.com")
        self.assertNotEqual(recommend(newcomer).source, "personal")
        record(newcomer, self.desert[0], "purchase")
        self.assertCountEqual(recommend(newcomer, count=4).items, self.desert[1:])

    def test_a_basket_gets_what_goes_with_it_and_is_in_stock(self):
        Plant.objects.filter(pk=self.pond[4].pk).update(stock=0)
        listed = recommend(shelf="with_basket", basket=self.pond[:2], count=2)
        self.assertCountEqual(listed.items, self.pond[2:4])

    def test_a_filter_that_leaves_one_plant_in_a_hundred_still_fills_the_list(self):
        listed = recommend(self.member, among=Plant.objects.filter(region="south"), count=10)
        self.assertEqual([plant.region for plant in listed.items], ["south"] * 10)

    def test_a_page_shows_a_shelf_and_its_script(self):
        page = self.client.get(self.pond[0].get_absolute_url())
        self.assertEqual(sum(f">{plant}</a>" in page.text for plant in self.pond), 2)
        self.assertContains(page, "/assets/recommender/track.js")
        self.assertTrue(finders.find("recommender/track.js"))

    def test_a_guests_views_follow_them_into_their_account(self):
        report = json.dumps({"item": str(self.desert[0].pk), "view": True})
        self.assertEqual(self.client.post("/hints/beacon/", {"report": report}).status_code, 204)
        self.client.force_login(self.member)
        self.assertEqual(history(self.member).filter(behaviour__name="view").count(), 1)

    def test_a_comment_is_scored_by_the_bundled_lexicon(self):
        self.assertGreater(record(self.member, self.pond[0], "comment", text="Lovely").value, 0)

    def test_deleting_a_member_deletes_their_history(self):
        events = history(self.member).model.objects
        before = events.count()
        self.member.delete()
        self.assertEqual(events.count(), before - 4)

    def test_commands_take_and_print_uuids(self):
        output = io.StringIO()
        call_command("similar_items", self.pond[0].pk, shelf="also_bought", stdout=output)
        keys = [row["item"] for row in csv.DictReader(io.StringIO(output.getvalue()))]
        self.assertCountEqual(keys, [str(plant.pk) for plant in self.pond[1:]])

    def test_every_page_of_the_admin_opens_and_searches(self):
        boss = Member.objects.create(email="boss@example.com", is_staff=True, is_superuser=True)
        self.client.force_login(boss)
        models = [model for model in admin.site._registry if model._meta.app_label == "recommender"]
        self.assertTrue(models)
        for model in models:
            with self.subTest(model.__name__):
                prefix = f"admin:recommender_{model._meta.model_name}"
                urls = [reverse(f"{prefix}_changelist") + query for query in ("", "?q=pond")]
                if not model._meta.proxy and (row := model._default_manager.first()):
                    urls.append(reverse(f"{prefix}_change", args=[row.pk]))
                for url in urls:
                    self.assertEqual(self.client.get(url, follow=True).status_code, 200)
