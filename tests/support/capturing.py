"""Runs kerf's capture commands on a made-up machine, in a folder of their own."""

import csv
import shutil
import subprocess

from machine import Machine, program
from program import Kerf


class Capturing:
    def __init__(self, folder):
        self.machine = Machine(folder / "machine")
        self.folder = folder / "work"
        self.folder.mkdir()
        self.bundle = self.folder / "kerf-capture-1"
        self.env = self.machine.env
        self.kerf = Kerf()

    def call(self, method, *words, **more):
        return getattr(self.kerf, method)(*words, env=self.env, cwd=self.folder, **more)

    def data(self, *flags, code='launch("row_sum")'):
        return self.call("data", "capture", *flags, "--", *program(code))

    def error(self, *flags, status, code='launch("row_sum")'):
        return self.call("error", "capture", *flags, "--", *program(code), status=status)

    def shell(self, script):
        words = [shutil.which("bash"), "-ec", script]
        return subprocess.check_output(words, text=True, env=self.env, cwd=self.folder)

    def follow(self, command):
        """Has a shell run a `kerf capture` command that kerf printed, and gives the result."""
        assert command.startswith("kerf capture ")
        words = self.shell(f"printf '%s\\0' {command}").split("\0")
        return self.call("data", *words[1:-1])

    def traced_dispatches(self):
        folders = (self.bundle / "att").glob("*/ui_output_*")
        return [int(folder.name.rpartition("_")[2]) for folder in folders]

    def counted_dispatches(self):
        (file,) = (self.bundle / "pmc/pass_1").glob("*counter_collection.csv")
        return sorted({int(row["Dispatch_Id"]) for row in csv.DictReader(file.open())})
