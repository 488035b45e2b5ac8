"""Answers in the formats of Anthropic, Gemini and Ollama, for the scripted server."""

import json

from tests.support.model_server import Raw, events


def anthropic(*blocks, stop="end_turn"):
    """Each block is its start, and then its deltas."""
    usage = {"input_tokens": 20, "cache_read_input_tokens": 1000, "output_tokens": 1}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "content": [], "usage": usage}
    payloads = [{"type": "message_start", "message": message}, {"type": "ping"}]
    for index, (start, *deltas) in enumerate(blocks):
        payloads.append({"type": "content_block_start", "index": index, "content_block": start})
        payloads += [{"type": "content_block_delta", "index": index, "delta": d} for d in deltas]
        payloads.append({"type": "content_block_stop", "index": index})
    end = {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 30}}
    return events(*payloads, end, {"type": "message_stop"})


def anthropic_text(text):
    return {"type": "text", "text": ""}, {"type": "text_delta", "text": text}


def anthropic_call(id, *pieces, name="read_file"):
    start = {"type": "tool_use", "id": id, "name": name, "input": {}}
    return start, *({"type": "input_json_delta", "partial_json": piece} for piece in pieces)


def gemini(*parts, finish="STOP"):
    usage = {"promptTokenCount": 50, "candidatesTokenCount": 7, "totalTokenCount": 57}
    candidates = [{"content": {"role": "model", "parts": [part]}, "index": 0} for part in parts]
    candidates[-1]["finishReason"] = finish
    return events(*({"candidates": [one], "usageMetadata": usage} for one in candidates))


def ollama(*messages):
    line = {"model": "qwen3", "created_at": "2026-01-01T00:00:00Z", "done": False}
    lines = [
        line | {"message": {"role": "assistant", "content": "", **one}} for one in (*messages, {})
    ]
    lines[-1] |= {"done": True, "done_reason": "stop", "prompt_eval_count": 40, "eval_count": 5}
    return Raw([json.dumps(one) + "\n" for one in lines], content_type="application/x-ndjson")


def shown_by_ollama(trained):
    facts = {"general.architecture": "qwen3", "qwen3.context_length": trained}
    return {"model_info": facts, "capabilities": ["completion", "tools"]}
