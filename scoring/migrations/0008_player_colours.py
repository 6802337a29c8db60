"""A player can choose their colour."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scoring", "0007_player_uids"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="colour",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AlterField(
            model_name="change",
            name="kind",
            field=models.CharField(
                choices=[
                    ("win", "Win"),
                    ("self_drawn", "Self Drawn"),
                    ("ran_out", "Ran Out"),
                    ("penalty", "Penalty"),
                    ("left", "Left"),
                    ("scores", "Scores"),
                    ("seats", "Seats"),
                    ("terms", "Terms"),
                    ("end", "End"),
                    ("play_on", "Play On"),
                    ("correct_round", "Correct Round"),
                    ("add_round", "Add Round"),
                    ("correct_session", "Correct Session"),
                    ("correct_terms", "Correct Terms"),
                    ("replace_player", "Replace Player"),
                    ("merge_rounds", "Merge Rounds"),
                    ("start", "Start"),
                    ("import", "Import"),
                    ("sheet_import", "Sheet Import"),
                    ("take_back", "Take Back"),
                    ("undo", "Undo"),
                    ("redo", "Redo"),
                    ("counted_once", "Counted Once"),
                    ("discarded", "Discarded"),
                    ("merged_tap", "Merged Tap"),
                    ("chair", "Chair"),
                    ("watch_link", "Watch Link"),
                    ("entry", "Entry"),
                    ("void_entry", "Void Entry"),
                    ("restore_entry", "Restore Entry"),
                    ("cash_step", "Cash Step"),
                    ("money_link", "Money Link"),
                    ("carry_all", "Carry All"),
                    ("add_player", "Add Player"),
                    ("rename", "Rename"),
                    ("colour", "Colour"),
                    ("archive", "Archive"),
                    ("merge", "Merge"),
                    ("payment_qr", "Payment Qr"),
                    ("rate", "Rate"),
                    ("time_zone", "Time Zone"),
                ],
                max_length=16,
            ),
        ),
        migrations.AddConstraint(
            model_name="player",
            constraint=models.CheckConstraint(
                condition=models.Q(("colour__lt", 12)), name="player_colour_exists"
            ),
        ),
    ]
