"""Light visitors that speak Streamlit's protocol, since 30 browsers would time only themselves."""

import json
import time

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect


class Client:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket, self.elements, self.cached, self.query = socket, {}, set(), ""
        self.session_id = ""

    @classmethod
    async def open(cls, url: str, **connection: object) -> "Client":
        address = url.replace("http", "ws", 1) + "/_stcore/stream"
        return cls(await connect(address, max_size=None, ping_interval=None, **connection))

    async def run(self, message: BackMsg | None = None, page: str = "") -> float:
        """Ask for a run, and return the seconds until it has finished."""
        message, started = message or BackMsg(), time.perf_counter()
        message.rerun_script.page_name = page
        message.rerun_script.query_string = self.query
        message.rerun_script.cached_message_hashes.extend(self.cached)
        self.seen = []
        await self.socket.send(message.SerializeToString())
        while True:
            answer = ForwardMsg.FromString(await self.socket.recv())
            if answer.metadata.cacheable:
                self.cached.add(answer.hash)
            if answer.new_session.initialize.session_id:
                self.session_id = answer.new_session.initialize.session_id
            if kind := answer.delta.new_element.WhichOneof("type"):
                element = getattr(answer.delta.new_element, kind)
                assert kind != "exception", element
                self.seen.append(element)
                self.elements[getattr(element, "component_name", kind)] = element
            finished = answer.WhichOneof("type") == "script_finished"
            if finished and answer.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                return time.perf_counter() - started

    async def release_slider(self, threshold: float) -> float:
        message = BackMsg()
        widget = message.rerun_script.widget_states.widgets.add()
        if courier := self.elements.get("live_panel_courier"):
            move = {"number": 1, "penalty": 0, "policy": {"preset": "custom", "shared": threshold}}
            message.rerun_script.widget_states.widgets.add(id=courier.id, json_value="{}")
            widget.id = f"$$STREAMLIT_INTERNAL_KEY_{courier.id}__events"
            widget.json_trigger_value = json.dumps([{"event": "move", "value": move}])
        else:
            widget.id = self.elements["slider"].id
            widget.double_array_value.data.append(threshold)
        elapsed = await self.run(message)
        shown = (
            self.elements["live_panel_courier"].json
            if courier
            else self.elements["plotly_chart"].spec
        )
        assert str(threshold) in shown
        return elapsed
