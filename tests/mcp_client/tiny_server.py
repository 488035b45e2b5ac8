"""An MCP server that starts at once: `tiny_server.py LABEL TOOL…`. It logs to LABEL in $LOGS."""

import json
import os
import sys

label, *tools = sys.argv[1:]
print("a stray line", flush=True)
print(label, "is up", file=sys.stderr, flush=True)
for line in sys.stdin:
    request = json.loads(line)
    with open(os.path.join(os.environ["LOGS"], label), "a") as log:
        print(os.getpid(), request.get("method"), file=log)
    answer = {"error": {"code": -32601, "message": "no such method"}}
    match request.get("method"):
        case "initialize":
            about = {"name": label, "version": "1"}
            hello = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}}
            answer = {"result": hello | {"serverInfo": about}}
        case "tools/list":
            listed = [{"name": name, "inputSchema": {"type": "object"}} for name in tools]
            answer = {"result": {"tools": listed}}
        case "tools/call" if request["params"]["name"] == "crash":
            sys.exit("out of luck")
        case "tools/call" if request["params"]["name"] == "hang":
            continue
        case "tools/call" if request["params"]["name"] == "grow":
            tools.append("grown")
            print(json.dumps({"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}))
            answer = {"result": {"content": []}}
        case "tools/call":
            text = f"{label} in {os.getcwd()} with {os.environ.get('TOKEN')}"
            answer = {"result": {"content": [{"type": "text", "text": text}]}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
