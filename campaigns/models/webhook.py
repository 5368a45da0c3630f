"""Where a campaign's news is posted, and how far the posting has got. The log itself is the queue."""

from django.db import models

from .campaign import Campaign


class Webhook(models.Model):
    campaign = models.OneToOneField(Campaign, primary_key=True, on_delete=models.CASCADE, related_name="+")
    url = models.TextField(editable=False, help_text="A secret.")
    host = models.CharField(max_length=255)
    service = models.CharField(max_length=10)

    seq = models.PositiveIntegerField(help_text="The last event of the campaign that has been dealt with.")
    line = models.PositiveIntegerField(default=0, help_text="How much of the next has been posted.")
    test_waiting = models.BooleanField(default=False)
    reminded = models.TextField(blank=True, help_text="The deadlines that have had their reminder.")
    remind_at = models.DateTimeField(null=True)

    holder = models.CharField(max_length=16, blank=True, help_text="The lease of whoever is posting.")
    renewed_at = models.DateTimeField(null=True)
    retry_at = models.DateTimeField(null=True, help_text="Our own pause after a failure.")
    quiet_until = models.DateTimeField(null=True, help_text="The service's pause, which nothing cuts short.")

    stopped = models.BooleanField(default=False)
    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    skipped = models.PositiveIntegerField(default=0, help_text="Messages that were given up.")
    error = models.TextField(blank=True)
    failed_at = models.DateTimeField(null=True)
    sent_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.host
