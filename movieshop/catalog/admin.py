from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _

from recommender.files import FileError, Source

from .importing import import_movies
from .indexing import movies_naming, refresh_ids
from .models import Genre, Movie, Person
from .search import matching


class UploadForm(forms.Form):
    file = forms.FileField(label=_("CSV file"))


@admin.register(Movie)
class MovieAdmin(admin.ModelAdmin):
    list_display = ["name", "year", "genre_list", "price", "available", "code"]
    list_filter = ["available", "genres"]
    search_fields = ["title"]
    search_help_text = _("By title, person, code or IMDb id.")
    ordering = ["sort_title", "id"]
    show_full_result_count = False
    autocomplete_fields = ["genres", "directors", "cast"]
    actions = ["withdraw", "put_on_sale"]
    fieldsets = [
        (None, {"fields": ["code", "title", "year", "overview", "imdb_id"]}),
        (_("Sale"), {"fields": ["available", "price", "delivery_url"]}),
        (_("Credits"), {"fields": ["genres", "directors", "cast"]}),
        (_("Poster"), {"fields": ["poster", "poster_url"]}),
    ]

    def get_readonly_fields(self, request: HttpRequest, obj: Movie | None = None) -> list[str]:
        # Events name the film by its code.
        return ["code"] if obj else []

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name.endswith("_url"):
            kwargs["assume_scheme"] = "https"
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Movie], search_term: str
    ) -> tuple[QuerySet[Movie], bool]:
        if term := search_term.strip():
            queryset = queryset.filter(matching(term) | Q(code=term) | Q(imdb_id=term))
        return queryset, False

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        refresh_ids([form.instance.pk])

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Deleting a film would take it from the libraries of those who paid for it."""
        deleted, counts, permissions, protected = super().get_deleted_objects(objs, request)
        reason = _("%s is in shoppers' libraries. Withdraw it from sale instead.")
        owned = [reason % movie for movie in objs if movie.licences.exists()]
        return deleted, counts, permissions, [*protected, *owned]

    def get_urls(self) -> list[URLPattern]:
        upload = self.admin_site.admin_view(self.upload)
        return [path("upload/", upload, name="catalog_movie_upload"), *super().get_urls()]

    def upload(self, request: HttpRequest) -> HttpResponse:
        if not (self.has_add_permission(request) and self.has_change_permission(request)):
            raise PermissionDenied
        form = UploadForm(request.POST or None, request.FILES or None)
        if form.is_valid():
            try:
                counts = import_movies(source=Source.from_upload(form.cleaned_data["file"]))
            except FileError as error:
                form.add_error("file", str(error))
            else:
                message = _("Added: {0.created}. Updated: {0.updated}. Unchanged: {0.unchanged}.")
                self.message_user(request, message.format(counts))
                return redirect("admin:catalog_movie_changelist")
        context = {"title": _("Upload movies"), "opts": self.opts, "form": form}
        context |= self.admin_site.each_context(request)
        return render(request, "admin/catalog/movie/upload.html", context)

    @admin.display(description=_("title"), ordering="sort_title")
    def name(self, movie: Movie) -> str:
        return str(movie)

    @admin.display(description=_("genres"))
    def genre_list(self, movie: Movie) -> str:
        return movie.genre_line

    @admin.action(description=_("Withdraw selected movies from sale"), permissions=["change"])
    def withdraw(self, request: HttpRequest, movies: QuerySet[Movie]) -> None:
        self.message_user(request, _("Withdrawn: %d.") % movies.update(available=False))

    @admin.action(description=_("Put selected movies on sale"), permissions=["change"])
    def put_on_sale(self, request: HttpRequest, movies: QuerySet[Movie]) -> None:
        self.message_user(request, _("On sale: %d.") % movies.update(available=True))


@admin.register(Genre, Person)
class NameAdmin(admin.ModelAdmin):
    """Films carry these names in their search words, so each change is passed on to them."""

    search_fields = ["name"]
    ordering = ["name"]
    show_full_result_count = False

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        refresh_ids(movies_naming(self.model.objects.filter(pk=obj.pk)))

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        self.delete_queryset(request, self.model.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        affected = movies_naming(queryset)
        queryset.delete()
        refresh_ids(affected)
