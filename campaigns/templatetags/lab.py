from django import template

from campaigns.web.studies.frame import StudyPage, pages

register = template.Library()


@register.simple_tag
def study_pages() -> list[StudyPage]:
    """Those with a form of their own."""
    return [page for page in pages().values() if page.form]
