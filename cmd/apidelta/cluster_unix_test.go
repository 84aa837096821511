//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// fakeKubectl puts a shell script first on the PATH. The path that it is asked for is $3.
func fakeKubectl(t *testing.T, script string) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "kubectl"), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func TestRepeatedContinueTokenEndsTheRun(t *testing.T) {
	fakeKubectl(t, `case $3 in *continue=a*) next=b ;; *) next=a ;; esac
echo '{"kind": "List", "metadata": {"continue": "'$next'"}, "items": []}'`)
	if code, output := apidelta("check", "k8s://", demoOperator("new.yaml")); code != exitFailure || !strings.Contains(output, "continue token") {
		t.Errorf("exit %d:\n%s", code, output)
	}
}

func TestServiceThatIsDownIsNamed(t *testing.T) {
	for group, want := range map[string]int{"kiln.example.io": exitFailure, "metrics.example.io": exitOK} {
		fakeKubectl(t, `case $3 in
*customresourcedefinitions*) echo '{"kind": "List", "items": []}' ;;
/openapi/v2) echo '{"swagger": "2.0", "info": {"title": "Kubernetes"}, "paths": {}, "definitions": {"io.k8s.api.core.v1.Pod":
  {"type": "object", "x-kubernetes-group-version-kind": [{"group": "", "version": "v1", "kind": "Pod"}]}}}' ;;
/apis) echo '{"groups": [{"name": "`+group+`", "versions": [{"version": "v1"}]}]}' ;;
*) echo 'Error from server (ServiceUnavailable): try later' >&2; exit 1 ;;
esac`)
		code, output := apidelta("check", "k8s://", demoOperator("new.yaml"))
		if code != want || !strings.Contains(output, "APIService v1."+group) {
			t.Errorf("%s: exit %d:\n%s", group, code, output)
		}
	}
}

func TestSignalLeavesNoKubectl(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	fakeKubectl(t, "exec cat '"+pipe+"'")
	cmd := exec.Command("apidelta", "validate", "k8s://")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	writer, err := os.OpenFile(pipe, os.O_WRONLY, 0) // which waits for kubectl to open it
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = writer.Close() }()
	if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 143 || syscall.Kill(-cmd.Process.Pid, 0) == nil {
		t.Errorf("got %v, or kubectl is still running", cmd.ProcessState)
	}
}
