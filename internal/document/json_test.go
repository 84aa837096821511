package document

import (
	"runtime"
	"strings"
	"testing"

	"github.com/apidelta/apidelta/internal/files"
)

func TestTooManyValuesAreRefusedUnbuilt(t *testing.T) {
	file := files.Borrow("a.json", []byte("{\"a\":\n["+strings.Repeat("1,", maxNodes)+"1]}"))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := Parse(file)
	runtime.ReadMemStats(&after)
	if err == nil || !strings.Contains(err.Error(), "a.json:2: more values than the limit") {
		t.Errorf("got %v", err)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > 4*uint64(len(file.Text)) {
		t.Errorf("it took %d bytes", used)
	}
}

func TestCommasInAStringAreNoValues(t *testing.T) {
	if _, err := Parse(files.Borrow("a.json", []byte(`{"a": "`+strings.Repeat(",", maxNodes)+`"}`))); err != nil {
		t.Error(err)
	}
}
