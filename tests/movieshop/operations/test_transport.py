from concurrent.futures import ThreadPoolExecutor

from kombu import Connection

from movieshop.operations.transport import Transport


def test_a_reader_never_sees_half_a_message(tmp_path):
    folders = dict.fromkeys(["data_folder_in", "data_folder_out"], str(tmp_path / "queue"))
    options = folders | {"polling_interval": 0}
    messages = [str(number).ljust(500_000) for number in range(100)]

    def write():
        with Connection(transport=Transport, transport_options=options) as broker:
            queue = broker.SimpleQueue("jobs")
            for message in messages:
                queue.put(message)

    with (
        Connection(transport=Transport, transport_options=options) as broker,
        ThreadPoolExecutor() as pool,
    ):
        queue = broker.SimpleQueue("jobs", no_ack=True)
        writing = pool.submit(write)
        read = [queue.get(timeout=30).payload for _ in messages]
        writing.result()
    assert sorted(read) == sorted(messages)
    assert not list((tmp_path / "queue").iterdir())
