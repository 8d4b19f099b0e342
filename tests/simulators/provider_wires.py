"""One streamed answer in each of the three wire formats. Every method returns the bytes to send."""

import json
from itertools import count

SIGNATURE = "c2lnbmVk"
"""What a provider seals its thinking with, and wants back unchanged."""

_ids = count(1)


def _event(type, **fields):
    return f"event: {type}\ndata: {json.dumps({'type': type, **fields})}\n\n".encode()


class ChatCompletions:
    def __init__(self, thinking_field=None, signs_calls=False):
        self._thinking_field = thinking_field
        self._signs_calls = signs_calls
        self._calls = 0

    def start(self, input_tokens):
        self._input_tokens = input_tokens
        return self._chunk({"role": "assistant"})

    def think(self):
        return self._chunk({self._thinking_field: "Let me see."} if self._thinking_field else {})

    def text(self, text):
        return self._chunk({"content": text})

    def call(self, call):
        function = {"name": call.name, "arguments": call.json}
        made = {"index": self._calls, "id": f"call_{next(_ids)}", "type": "function", "function": function}
        if self._signs_calls and not self._calls:
            made["extra_content"] = {"google": {"thought_signature": SIGNATURE}}
        self._calls += 1
        return self._chunk({"tool_calls": [made]})

    def end(self, output_tokens, cut):
        usage = {"prompt_tokens": self._input_tokens, "completion_tokens": output_tokens}
        usage["total_tokens"] = sum(usage.values())
        reason = "length" if cut else "tool_calls" if self._calls else "stop"
        return self._chunk({}, reason, usage=usage) + b"data: [DONE]\n\n"

    def _chunk(self, delta, reason=None, **more):
        choice = {"index": 0, "delta": delta, "finish_reason": reason}
        chunk = {"id": "r1", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": [choice], **more}
        return f"data: {json.dumps(chunk)}\n\n".encode()


class Responses:
    def __init__(self, seals_thinking):
        self._seals_thinking = seals_thinking
        self._output = []
        self._sequence = count()

    def start(self, input_tokens):
        self._input_tokens = input_tokens
        return self._response("created", status="in_progress")

    def think(self):
        item = {"type": "reasoning", "id": f"rs_{next(_ids)}", "summary": []}
        return self._add(item) + self._done(**({"encrypted_content": SIGNATURE} if self._seals_thinking else {}))

    def text(self, text):
        opening = b""
        if not self._output or self._output[-1]["type"] != "message":
            opening = self._add({"type": "message", "id": f"msg_{next(_ids)}", "role": "assistant", "content": []})
        return opening + self._delta("output_text", content_index=0, delta=text, logprobs=[])

    def call(self, call):
        id = next(_ids)
        item = {"type": "function_call", "id": f"fc_{id}", "call_id": f"call_{id}", "name": call.name, "arguments": ""}
        return (
            self._add(item) + self._delta("function_call_arguments", delta=call.json) + self._done(arguments=call.json)
        )

    def end(self, output_tokens, cut):
        usage = {"input_tokens": self._input_tokens, "output_tokens": output_tokens}
        usage["total_tokens"] = sum(usage.values())
        usage |= {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}
        status, details = ("incomplete", {"reason": "max_output_tokens"}) if cut else ("completed", None)
        return self._response(status, status=status, usage=usage, incomplete_details=details)

    def _add(self, item):
        self._output.append(item)
        return self._about_item("output_item.added", item=item)

    def _done(self, **fields):
        self._output[-1] |= fields
        return self._about_item("output_item.done", item=self._output[-1])

    def _delta(self, kind, **fields):
        return self._about_item(f"{kind}.delta", item_id=self._output[-1]["id"], **fields)

    def _about_item(self, kind, **fields):
        return self._event(kind, output_index=len(self._output) - 1, **fields)

    def _response(self, kind, **fields):
        response = {"id": "resp_1", "object": "response", "created_at": 1, "model": "m", "output": self._output}
        return self._event(kind, response=response | fields)

    def _event(self, kind, **fields):
        return _event(f"response.{kind}", sequence_number=next(self._sequence), **fields)


class Messages:
    def __init__(self):
        self._blocks = []

    def start(self, input_tokens):
        usage = {"input_tokens": input_tokens, "output_tokens": 0}
        message = {"id": "r1", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
        return _event("message_start", message=message)

    def think(self):
        return self._open("thinking", thinking="", signature="") + self._delta("signature_delta", signature=SIGNATURE)

    def text(self, text):
        opening = b"" if self._blocks[-1:] == ["text"] else self._open("text", text="")
        return opening + self._delta("text_delta", text=text)

    def call(self, call):
        opening = self._open("tool_use", id=f"toolu_{next(_ids)}", name=call.name, input={})
        return opening + self._delta("input_json_delta", partial_json=call.json)

    def end(self, output_tokens, cut):
        reason = "max_tokens" if cut else "tool_use" if "tool_use" in self._blocks else "end_turn"
        ending = _event("message_delta", delta={"stop_reason": reason}, usage={"output_tokens": output_tokens})
        return self._close() + ending + _event("message_stop")

    def _open(self, type, **fields):
        closing = self._close()
        self._blocks.append(type)
        block = {"type": type, **fields}
        return closing + _event("content_block_start", index=len(self._blocks) - 1, content_block=block)

    def _delta(self, type, **fields):
        return _event("content_block_delta", index=len(self._blocks) - 1, delta={"type": type, **fields})

    def _close(self):
        return _event("content_block_stop", index=len(self._blocks) - 1) if self._blocks else b""
