//go:build unix

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/apidelta/apidelta/internal/fixture"
)

func TestInterruptEndsGitQuietly(t *testing.T) {
	dir := t.TempDir()
	pipe := filepath.Join(dir, "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("git", "init", "-q", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	var stderr bytes.Buffer
	// To learn whether "pipe" is also a revision, it starts git. Then it waits on the pipe.
	cmd := exec.Command("apidelta", "validate", "pipe")
	cmd.Dir, cmd.Stderr, cmd.SysProcAttr = dir, &stderr, &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	writer, err := os.OpenFile(pipe, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = writer.Close() }()
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 130 || stderr.Len() > 0 {
		t.Errorf("got %v and %q", cmd.ProcessState, &stderr)
	}
	if syscall.Kill(-cmd.Process.Pid, 0) == nil {
		t.Error("a child is still running")
	}
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil || reader.Close() != nil {
		t.Fatal(err)
	}
	var stderr bytes.Buffer
	cmd := exec.Command("apidelta", "diff", fixture.Path("testdata/demo/old"), fixture.Path("testdata/demo/new"))
	cmd.Stdout, cmd.Stderr = writer, &stderr
	if err := cmd.Run(); err == nil || stderr.Len() > 0 {
		t.Errorf("got %v and %q", err, &stderr)
	}
}
