"""The code that runs inside the sandbox, beside the student's.

It uses the standard library alone and imports only other `inside` modules, so a worker holds no
test and no answer. Every import here is paid for by each new interpreter, so keep them light.

An interpreter begins in fork_server.py on Linux, and in spawned.py elsewhere. Both confine it
with start.py, and then let a Case (case.py) answer the judge.
"""
