from benchmarks.kills import kills


def test_after_five_kills_everything_opens_and_at_most_a_second_is_lost(microphone, tmp_path):
    done = list(kills(5, tmp_path, microphone))
    running = [kill for kill in done if kill.audio_lost is not None]
    assert {kill.kind for kill in running} == {"play", "study"}
    assert all(kill.events_lost <= 1 and kill.audio_lost <= 1 for kill in running), done
    saved = [kill.profile_rounds for kill in done]
    assert saved == sorted(saved)
