from django.urls import include, path

from .views import (
    adjustments,
    entries,
    links,
    overview,
    payments,
    qrs,
    settings,
    settle,
    share,
    statements,
)

gathering_patterns = [
    path("settle/", settle.settle_gathering, name="settle-gathering"),
    path("share/", share.share_gathering, name="share-gathering"),
    path("cost/", adjustments.share_gathering_cost, name="gathering-cost"),
    path("link/", links.show_link, name="gathering-link"),
    path("link/revoke/", links.revoke_link, name="revoke-gathering-link"),
]

urlpatterns = [
    path("sessions/<id:session_id>/settle/", settle.settle, name="settle"),
    path("sessions/<id:session_id>/share/", share.share_session, name="share-session"),
    path("sessions/<id:session_id>/cost/", adjustments.share_cost, name="shared-cost"),
    path("gatherings/<id:gathering_id>/", include(gathering_patterns)),
    path("balances/", overview.balances, name="balances"),
    path("balances/carry/", entries.carry_every_session, name="carry-all"),
    path("running/", overview.choose_running_tab, name="choose-running-tab"),
    path("running/<currency:currency>/", settle.running_tab, name="running-tab"),
    path("running/<currency:currency>/share/", share.share_running_tab, name="share-running-tab"),
    path("running/<currency:currency>/link/", links.show_link, name="tab-link"),
    path("running/<currency:currency>/link/revoke/", links.revoke_link, name="revoke-tab-link"),
    path("lines/<id:line_id>/paid/", payments.mark_paid, name="mark-paid"),
    path("lines/<id:line_id>/part/", payments.pay_part, name="pay-part"),
    path("lines/<id:line_id>/why/", statements.why, name="why"),
    path("tabs/<id:tab_id>/pay/", payments.pay_other, name="pay-other"),
    path("tabs/<id:tab_id>/adjust/", adjustments.adjust, name="adjust"),
    path("tabs/<id:tab_id>/opening/", adjustments.open_balances, name="opening-balances"),
    path("tabs/<id:tab_id>/round/", adjustments.round_for_cash, name="round-for-cash"),
    path("tabs/<id:tab_id>/step/", settings.set_cash_step, name="cash-step"),
    path("tabs/<id:tab_id>/host/", settings.set_host, name="host"),
    path("tabs/<id:tab_id>/carry/", entries.carry, name="carry"),
    path("tabs/<id:tab_id>/players/<id:player_id>/", statements.on_tab, name="tab-statement"),
    path("entries/<id:entry_id>/void/", entries.void_entry, name="void-entry"),
    path("entries/<id:entry_id>/undo-carry/", entries.ask_to_undo_carry, name="ask-to-undo-carry"),
    path("entries/<id:entry_id>/restore/", entries.restore_entry, name="restore-entry"),
    path("entries/<id:entry_id>/restore/ask/", entries.ask_to_restore, name="ask-to-restore"),
    path("players/<id:player_id>/<currency:currency>/", statements.over_all_tabs, name="statement"),
    path(
        "players/<id:player_id>/<currency:currency>/share/", share.share_debts, name="share-debts"
    ),
    path("players/<id:player_id>/link/", links.show_link, name="player-link"),
    path("players/<id:player_id>/link/revoke/", links.revoke_link, name="revoke-player-link"),
    path("rate/", settings.set_rate, name="rate"),
    path("players/<id:player_id>/qr/", qrs.set_qr, name="set-qr"),
    path("qrs/<id:qr_id>/", qrs.show_qr, name="payment-qr"),
    path("qrs/<id:qr_id>/remove/", qrs.remove_qr, name="remove-qr"),
    # The token comes straight after /watch/, where logs know to hide it.
    path("watch/<slug:token>/money", links.watch, name="watch-money"),
    path("watch/<slug:token>/money/qr/<id:qr_id>", links.payee_qr, name="watch-money-qr"),
]
