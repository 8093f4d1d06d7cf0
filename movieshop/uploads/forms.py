from django import forms
from django.utils.translation import gettext_lazy as _

from recommender.files.sources import MAX_UPLOAD


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("Your export"),
        help_text=_("A ZIP or CSV file of up to %(size)s MB.") % {"size": MAX_UPLOAD // 2**20},
        widget=forms.FileInput(attrs={"accept": ".zip,.csv,.tsv,.txt"}),
    )
    #: Shown only once a file has left this open.
    dates = forms.ChoiceField(
        label=_("In this file, 01/02/2024 means"),
        required=False,
        choices=[
            ("", _("Choose, and pick the file again")),
            ("day-first", _("1 February 2024")),
            ("month-first", _("2 January 2024")),
        ],
    )
    with_words = forms.BooleanField(
        label=_("Also post my Letterboxd reviews and tags, for anyone to read"),
        required=False,
        initial=True,
    )
