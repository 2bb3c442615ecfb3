"""The code that runs inside a worker, beside the student's.

It uses the standard library alone and imports nothing from the rest of the kit, so a worker holds
no test and no answer. Every import here is paid for by each new interpreter, so keep them light.
"""
