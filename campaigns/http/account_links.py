"""The addresses of the links that a site admin hands out."""

from django.urls import reverse

from campaigns.services.accounts import invitations, resets


def path_of(link: invitations.Link | resets.Link) -> str:
    """The path of the page that takes the link's token."""
    if isinstance(link, resets.Link):
        return reverse("password-reset", args=[link.token])
    return f"{reverse('signup')}?invite={link.token}"


def first_admin_path(token: str) -> str:
    return f"{reverse('first-admin')}?invite={token}"
