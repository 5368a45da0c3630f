"""The army builder, and the review of an import."""

from . import editor, review

urlpatterns = [*editor.urlpatterns, *review.urlpatterns]
