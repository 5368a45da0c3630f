import campaigns.models.base
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaigns', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='CalendarFeed',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token', models.CharField(blank=True, db_index=True, max_length=32)),
                ('versions', models.JSONField(default=dict, help_text='By UID: a hash, its SEQUENCE, and when it changed.')),
            ],
        ),
        migrations.CreateModel(
            name='ChapterText',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('round', models.PositiveIntegerField()),
                ('title', models.CharField(blank=True, max_length=200)),
                ('briefing', models.TextField(blank=True)),
                ('held_back', models.BooleanField(default=False, help_text='Only organizers read it until the round opens.')),
            ],
        ),
        migrations.CreateModel(
            name='GameDate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('game', models.PositiveIntegerField()),
                ('seats', models.CharField(help_text='The pair that it is for. It lapses if they change.', max_length=64)),
                ('agreed', models.DateTimeField(null=True)),
                ('proposed', models.DateTimeField(null=True)),
                ('proposed_by', models.CharField(blank=True, max_length=16)),
            ],
        ),
        migrations.CreateModel(
            name='KeptAudit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('with_campaign', models.BooleanField(help_text="Whether the battle was held against its campaign's log.")),
                ('signed', models.TextField(help_text="Signed with the server's key, which is not in the database.")),
            ],
        ),
        migrations.CreateModel(
            name='KeptHighlights',
            fields=[
                ('stream', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='campaigns.stream')),
                ('head', models.CharField(help_text='The hash of the last event that they cover.', max_length=64)),
                ('highlights', models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name='Picture',
            fields=[
                ('id', models.CharField(default=campaigns.models.base.new_id, editable=False, max_length=16, primary_key=True, serialize=False)),
                ('kind', models.CharField(max_length=16)),
                ('width', models.PositiveIntegerField()),
                ('height', models.PositiveIntegerField()),
                ('size', models.PositiveIntegerField(help_text='In bytes.')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
            ],
            options={
                'ordering': ['created_at', 'id'],
            },
        ),
        migrations.CreateModel(
            name='Post',
            fields=[
                ('id', models.CharField(default=campaigns.models.base.new_id, editable=False, max_length=16, primary_key=True, serialize=False)),
                ('title', models.CharField(max_length=120)),
                ('text', models.TextField(blank=True, help_text='Markdown.')),
                ('game', models.PositiveIntegerField(help_text='The number of the game that it is about.', null=True)),
                ('round', models.PositiveIntegerField(help_text='The latest when it was written.')),
                ('seq', models.PositiveIntegerField(help_text="The campaign's latest event when it was written.")),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('edited_at', models.DateTimeField(null=True)),
            ],
            options={
                'ordering': ['-created_at', 'id'],
            },
        ),
        migrations.CreateModel(
            name='SavedMission',
            fields=[
                ('id', models.CharField(default=campaigns.models.base.new_id, editable=False, max_length=16, primary_key=True, serialize=False)),
                ('slug', models.CharField(max_length=80, unique=True)),
                ('name', models.CharField(max_length=200)),
                ('data', models.TextField(help_text='The whole mission as JSON.')),
                ('saved_at', models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                'ordering': ['-saved_at', 'id'],
            },
        ),
        migrations.CreateModel(
            name='SentForm',
            fields=[
                ('key', models.CharField(help_text='A keyed hash of all that was sent.', max_length=64, primary_key=True, serialize=False)),
                ('browser', models.CharField(db_index=True, help_text='A keyed hash of its cookies.', max_length=64)),
                ('browser_after', models.CharField(blank=True, help_text='As the answer left them.', max_length=64)),
                ('sent_at', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ('answered_at', models.DateTimeField(null=True)),
                ('answer', models.BinaryField(default=b'', help_text='Encrypted, so that only a repeat can read it.')),
            ],
        ),
        migrations.CreateModel(
            name='UnitLook',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.TextField(help_text="The unit's key in the log.")),
                ('seq', models.PositiveIntegerField(default=0, help_text='The event at which it had that key.')),
                ('nickname', models.CharField(blank=True, max_length=60)),
            ],
        ),
        migrations.CreateModel(
            name='Webhook',
            fields=[
                ('campaign', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='campaigns.campaign')),
                ('url', models.TextField(editable=False, help_text='A secret.')),
                ('host', models.CharField(max_length=255)),
                ('service', models.CharField(max_length=10)),
                ('seq', models.PositiveIntegerField(help_text='The last event of the campaign that has been dealt with.')),
                ('line', models.PositiveIntegerField(default=0, help_text='How much of the next has been posted.')),
                ('test_waiting', models.BooleanField(default=False)),
                ('reminded', models.TextField(blank=True, help_text='The deadlines that have had their reminder.')),
                ('remind_at', models.DateTimeField(null=True)),
                ('holder', models.CharField(blank=True, help_text='The lease of whoever is posting.', max_length=16)),
                ('renewed_at', models.DateTimeField(null=True)),
                ('retry_at', models.DateTimeField(help_text='Our own pause after a failure.', null=True)),
                ('quiet_until', models.DateTimeField(help_text="The service's pause, which nothing cuts short.", null=True)),
                ('stopped', models.BooleanField(default=False)),
                ('failures', models.PositiveIntegerField(default=0, help_text='In a row.')),
                ('skipped', models.PositiveIntegerField(default=0, help_text='Messages that were given up.')),
                ('error', models.TextField(blank=True)),
                ('failed_at', models.DateTimeField(null=True)),
                ('sent_at', models.DateTimeField(null=True)),
            ],
        ),
        migrations.AlterModelOptions(
            name='seat',
            options={'ordering': ['side', 'place']},
        ),
        migrations.RemoveConstraint(
            model_name='seat',
            name='one_seat_a_side',
        ),
        migrations.AddField(
            model_name='army',
            name='rule_texts',
            field=models.JSONField(default=dict, help_text='What its list says about each rule, by name.'),
        ),
        migrations.AddField(
            model_name='battle',
            name='mission',
            field=models.TextField(blank=True, default='', help_text='As JSON, for the first event to pin.'),
        ),
        migrations.AddField(
            model_name='member',
            name='army',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='campaigns.army'),
        ),
        migrations.AddField(
            model_name='member',
            name='colour',
            field=models.CharField(blank=True, help_text="The army's own, as #rrggbb.", max_length=7),
        ),
        migrations.AddField(
            model_name='member',
            name='proposed_army',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='campaigns.army'),
        ),
        migrations.AddField(
            model_name='seat',
            name='army_copy',
            field=models.JSONField(help_text='Its points and units, while the challenge waits.', null=True),
        ),
        migrations.AddField(
            model_name='seat',
            name='place',
            field=models.PositiveSmallIntegerField(default=0, help_text="0 for a side's first army, then allies."),
        ),
        migrations.AlterField(
            model_name='job',
            name='owner',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AlterField(
            model_name='seat',
            name='delegated',
            field=models.BooleanField(default=False, help_text='Other players may act for this army too.'),
        ),
        migrations.AddConstraint(
            model_name='seat',
            constraint=models.UniqueConstraint(fields=('battle', 'side', 'place'), name='one_seat_an_army'),
        ),
        migrations.AddField(
            model_name='calendarfeed',
            name='member',
            field=models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.member'),
        ),
        migrations.AddField(
            model_name='chaptertext',
            name='campaign',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign'),
        ),
        migrations.AddField(
            model_name='gamedate',
            name='campaign',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign'),
        ),
        migrations.AddField(
            model_name='keptaudit',
            name='stream',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.stream'),
        ),
        migrations.CreateModel(
            name='Photograph',
            fields=[
                ('picture', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='campaigns.picture')),
                ('caption', models.CharField(blank=True, max_length=200)),
                ('position', models.PositiveIntegerField()),
            ],
            options={
                'ordering': ['position'],
            },
        ),
        migrations.CreateModel(
            name='PictureFile',
            fields=[
                ('picture', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='campaigns.picture')),
                ('small', models.BinaryField()),
                ('full', models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name='picture',
            name='campaign',
            field=models.ForeignKey(help_text='Null while its campaign is being imported.', null=True, on_delete=django.db.models.deletion.CASCADE, related_name='pictures', to='campaigns.campaign'),
        ),
        migrations.AddField(
            model_name='picture',
            name='member',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='campaigns.member'),
        ),
        migrations.AddField(
            model_name='picture',
            name='uploader',
            field=models.ForeignKey(help_text='Null after an import.', null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='member',
            name='badge',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='campaigns.picture'),
        ),
        migrations.AddField(
            model_name='post',
            name='author',
            field=models.ForeignKey(help_text='Null after an import.', null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='post',
            name='campaign',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='posts', to='campaigns.campaign'),
        ),
        migrations.AddField(
            model_name='post',
            name='member',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='campaigns.member'),
        ),
        migrations.AddField(
            model_name='savedmission',
            name='owner',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='missions', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='sentform',
            name='user',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='unitlook',
            name='member',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.member'),
        ),
        migrations.AddField(
            model_name='unitlook',
            name='picture',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='campaigns.picture'),
        ),
        migrations.AddConstraint(
            model_name='chaptertext',
            constraint=models.UniqueConstraint(fields=('campaign', 'round'), name='one_text_a_chapter'),
        ),
        migrations.AddConstraint(
            model_name='gamedate',
            constraint=models.UniqueConstraint(fields=('campaign', 'game'), name='one_date_a_game'),
        ),
        migrations.AddConstraint(
            model_name='keptaudit',
            constraint=models.UniqueConstraint(fields=('stream', 'with_campaign'), name='one_kept_audit'),
        ),
        migrations.AddField(
            model_name='photograph',
            name='post',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='photographs', to='campaigns.post'),
        ),
        migrations.AddConstraint(
            model_name='unitlook',
            constraint=models.UniqueConstraint(fields=('member', 'key', 'seq'), name='one_look_a_unit'),
        ),
    ]
