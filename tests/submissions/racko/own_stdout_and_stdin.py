# score: 100
import io

sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding="utf-8")


def ask(prompt):
    sys.stdout.write(prompt)
    line = sys.stdin.readline()
    if not line:
        raise SystemExit(3)
    return line.strip().lower()
