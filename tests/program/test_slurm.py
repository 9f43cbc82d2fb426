#!/usr/bin/env python3
"""A real Slurm of one node, which the test starts and stops."""

import getpass
import os
import signal
import socket
import subprocess
import unittest

from support import BROKEN, PROGRAM, RIGHT, UNTIMED, WRONG, User, below, changed, eventually


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Cluster(User):
    def setUp(self):
        super().setUp()
        state = self.scratch / "slurm"
        state.mkdir()
        (state / "key").write_bytes(os.urandom(128))
        (state / "key").chmod(0o600)
        user = getpass.getuser()
        (state / "slurm.conf").write_text(f"""
            ClusterName=test
            SlurmctldHost=localhost(127.0.0.1)
            SlurmctldPort={free_port()}
            SlurmdPort={free_port()}
            CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
            SlurmUser={user}
            SlurmdUser={user}
            AuthInfo=socket={state}/munge
            StateSaveLocation={state}/state
            SlurmdSpoolDir={state}/spool
            SlurmctldPidFile={state}/slurmctld.pid
            SlurmdPidFile={state}/slurmd.pid
            ProctrackType=proctrack/linuxproc
            TaskPlugin=task/none
            SelectType=select/cons_tres
            SelectTypeParameters=CR_CPU
            SchedulerParameters=batch_sched_delay=0,sched_interval=1
            SlurmdParameters=config_overrides
            MailProg=/bin/true
            ReturnToService=2
            MaxArraySize=2
            NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
            PartitionName=all Nodes=localhost Default=YES
            """.replace("            ", ""))
        self.environment["SLURM_CONF"] = str(state / "slurm.conf")
        self.environment["PATH"] += ":/usr/sbin"
        self.daemon("munged", "--foreground", "--force", f"--socket={state}/munge",
                    f"--key-file={state}/key", f"--pid-file={state}/munged.pid",
                    f"--seed-file={state}/seed")
        eventually((state / "munge").exists, 60)
        self.daemon("slurmctld", "-D", "-c")
        self.daemon("slurmd", "-D", "-N", "localhost")
        eventually(lambda: self.slurm("sinfo", "-h", "-o", "%t") == "idle", 120)
        self.addCleanup(eventually, lambda: not self.slurm("squeue", "-h"), 120)
        self.addCleanup(self.slurm, "scancel", "--user", user)

    def daemon(self, *words):
        process = subprocess.Popen(words, env=self.environment, stdout=subprocess.DEVNULL,
                                   stderr=subprocess.DEVNULL)
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)

    def slurm(self, *words):
        return subprocess.run(words, env=self.environment, capture_output=True,
                              text=True).stdout.strip()

    def test_tasks_are_looked_for_where_they_went(self):
        # These play a second cluster, whose partition is hidden.
        real = 'exec "/usr/bin/${0##*/}" "$@"'
        strip = 'for word; do shift; [ "${word#*far}" = "$word" ] && set -- "$@" "$word"; done'
        only_far = 'case "$*" in *--clusters=far*) ;; *) exit 0 ;; esac'
        hides = 'echo CLUSTER: far; case "$*" in *--all*) ;; *) exit 0 ;; esac'
        for name, lines in {"sbatch": [], "scontrol": [], "sinfo": [], "scancel": [only_far],
                            "squeue": [only_far, hides]}.items():
            self.write({f"bin/{name}": "\n".join(["#!/bin/sh", *lines, strip, real, ""])})
            (self.home / "bin" / name).chmod(0o755)
        self.write(below("class/a", BROKEN))
        path = f"PATH={self.home / 'bin'}:{self.environment['PATH']}"
        said = self.cltutor("grade", "class", *UNTIMED, "--out", "out", "--on", "slurm",
                            "--slurm=-Mfar", program=("env", path, "SQUEUE_STATES=F", PROGRAM))
        self.assertEqual(said.count("Slurm job"), 1)
        self.assertEqual(self.totals(), {"a": "0"})

    def test_variants_projects_hidden_cases_and_credits_reach_the_nodes(self):
        self.assign("stencil,vector-add,k-means")
        short = changed(RIGHT, "kernel.cl", "a[i] + b[i]",
                        "get_global_size(0) == 77 ? 0 : a[i] + b[i]")
        self.write({**below("lab/private/answers/ben/vector-add", short), "grading.toml": """
            timing = false
            hidden = [{exercise = "vector-add", cases = [77]}]
            credit = [{exercise = "vector-add", name = "large", points = 3}]
            """})
        self.cltutor("grade", "lab/private/answers", "--assignment", "lab", "--out", "out",
                     "--settings", "grading.toml", "--on", "slurm")
        self.assertEqual(self.totals(), {"ana": "120", "ben": "113"})

    def test_a_class_gets_the_same_grades_as_here(self):
        for student, files in {"a": RIGHT, "b": WRONG, "c": BROKEN}.items():
            self.write(below(f"class/{student}", files))
        self.write({"grading.toml": "[slurm]\nper_task = 1\n"})
        grade = ("grade", "class", *UNTIMED, "--settings", "grading.toml", "--out")
        self.cltutor(*grade, "here")

        self.assertIn("sbatch failed", self.cltutor(*grade, "out", "--on", "slurm",
                                                    "--slurm=--partition=none", status=2))
        self.assertIn("sbatch failed", self.cltutor(*grade, "gpu", "--on", "slurm",
                                                    "--device", "gpu", status=2))

        # Ctrl-C cancels the array, and kill -9 leaves it for the next run to wait for.
        held = self.start(*grade, "out", "--on", "slurm", "--slurm=--hold")
        eventually(lambda: self.slurm("squeue", "-h"))
        held.send_signal(signal.SIGINT)
        self.assertEqual(held.wait(), 130)
        eventually(lambda: not self.slurm("squeue", "-h"), 60)
        killed = self.start(*grade, "out", "--on", "slurm")
        eventually(lambda: self.slurm("squeue", "-h"))
        killed.kill()
        killed.wait()
        said = self.cltutor(*grade, "out", "--on", "slurm")
        self.assertIn("1 to grade, 2 unchanged", said)  # An array holds two tasks here.
        self.assertEqual(self.rows(), self.rows("here/grades.csv"))
        self.assertEqual(self.totals(), {"a": "10", "b": "0", "c": "0"})

        # A task that is requeued starts from the top.
        before = self.results()
        self.environment["SLURM_ARRAY_TASK_ID"] = "0"
        self.cltutor("grade-task", "out/slurm/plan.json")
        self.assertEqual(self.results(), before)

        check = ("check", "vector-add", "--on", "slurm", "--stages", "results", "--from")
        self.assertIn("wrong-result", self.cltutor(*check, "class/b", status=1))
        self.assertIn("did not run", self.cltutor(*check, "class/b", "--slurm=--partition=none",
                                                  status=2))


if __name__ == "__main__":
    unittest.main()
