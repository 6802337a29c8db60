"""Every player gets a uid, and the log gains the kinds that merging two devices' play needs."""

import secrets
from typing import Any

import scoring.models.players
from django.db import migrations, models


def give_uids(apps: Any, schema_editor: Any) -> None:
    Player = apps.get_model("scoring", "Player")
    for pk in list(Player.objects.values_list("pk", flat=True)):
        Player.objects.filter(pk=pk).update(uid=secrets.token_hex(8))


class Migration(migrations.Migration):

    dependencies = [
        ('scoring', '0006_sheet_imports'),
    ]

    operations = [
        migrations.AddField(
            model_name='player',
            name='uid',
            field=models.CharField(default=scoring.models.players.new_player_uid, max_length=64),
        ),
        migrations.RunPython(give_uids, migrations.RunPython.noop),
        migrations.AlterField(
            model_name='change',
            name='kind',
            field=models.CharField(choices=[('win', 'Win'), ('self_drawn', 'Self Drawn'), ('ran_out', 'Ran Out'), ('penalty', 'Penalty'), ('left', 'Left'), ('scores', 'Scores'), ('seats', 'Seats'), ('terms', 'Terms'), ('end', 'End'), ('play_on', 'Play On'), ('correct_round', 'Correct Round'), ('add_round', 'Add Round'), ('correct_session', 'Correct Session'), ('correct_terms', 'Correct Terms'), ('replace_player', 'Replace Player'), ('merge_rounds', 'Merge Rounds'), ('start', 'Start'), ('import', 'Import'), ('sheet_import', 'Sheet Import'), ('take_back', 'Take Back'), ('undo', 'Undo'), ('redo', 'Redo'), ('counted_once', 'Counted Once'), ('discarded', 'Discarded'), ('merged_tap', 'Merged Tap'), ('chair', 'Chair'), ('watch_link', 'Watch Link'), ('entry', 'Entry'), ('void_entry', 'Void Entry'), ('restore_entry', 'Restore Entry'), ('cash_step', 'Cash Step'), ('money_link', 'Money Link'), ('carry_all', 'Carry All'), ('add_player', 'Add Player'), ('rename', 'Rename'), ('archive', 'Archive'), ('merge', 'Merge'), ('payment_qr', 'Payment Qr'), ('rate', 'Rate'), ('time_zone', 'Time Zone')], max_length=16),
        ),
        migrations.AddConstraint(
            model_name='player',
            constraint=models.UniqueConstraint(fields=('uid',), name='player_uid_is_unique'),
        ),
    ]
