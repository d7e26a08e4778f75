import os

# ONNX Runtime otherwise stores a device id and reports to Microsoft. It reads this once, as it starts.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
