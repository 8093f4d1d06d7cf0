"""What staff can do about comments and tags."""

from django.db import transaction
from django.db.models import QuerySet

from . import actions
from .models import Comment, Report, Tag


@transaction.atomic
def moderate(*, comments: QuerySet[Comment], hidden: bool) -> int:
    """Hide or show the comments. Either way, the reports about them are settled."""
    # The QuerySet may select by open reports or by `hidden`, both of which change here.
    ids = list(comments.values_list("pk", flat=True))
    for pk in ids:
        Comment.objects.filter(pk=pk).update(hidden=hidden)
        Report.objects.filter(comment=pk).update(settled=True)
    return len(ids)


def remove(*, row: Comment | Tag) -> None:
    """Delete it as its author would, so that its event goes too."""
    if isinstance(row, Comment):
        actions.delete_comment(who=row.user, comment=row)
    else:
        actions.untag(who=row.user, movie=row.movie, text=row.text)
