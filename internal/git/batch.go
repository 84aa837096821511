package git

import (
	"bufio"
	"io"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"github.com/apidelta/apidelta/internal/files"
)

// batch is a `git cat-file --batch` process, which serves one caller at a time.
type batch struct {
	requests io.Writer
	answers  *bufio.Reader
	ended    func() error
}

// batches are a repository's processes. Inflating is the slow part of reading thousands of files,
// so another one starts when all are busy.
type batches struct {
	idle    chan *batch
	vacancy chan struct{} // it holds a token for each process that may yet start
}

func newBatches() batches {
	most := min(runtime.GOMAXPROCS(0), 4)
	all := batches{make(chan *batch, most), make(chan struct{}, most)}
	for range most {
		all.vacancy <- struct{}{}
	}
	return all
}

// takeBatch returns a process, which the caller must hand back to the idle ones.
func (r *Repo) takeBatch() (*batch, error) {
	select {
	case b := <-r.batches.idle:
		return b, nil
	default:
	}
	select {
	case b := <-r.batches.idle:
		return b, nil
	case <-r.batches.vacancy:
		b, err := r.startBatch()
		if err != nil {
			r.batches.vacancy <- struct{}{}
		}
		return b, err
	}
}

func (r *Repo) startBatch() (*batch, error) {
	cmd, stderr := r.command("cat-file", "--batch")
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	r.count()
	if err := cmd.Start(); err != nil {
		r.running.Done()
		return nil, failure(err, stderr)
	}
	b := &batch{requests: requests, answers: bufio.NewReader(answers)}
	b.ended = sync.OnceValue(func() error { return failure(cmd.Wait(), stderr) })
	go func() {
		defer r.running.Done()
		<-r.context.Done()
		_ = b.ended() // it was told to stop
	}()
	return b, nil
}

type object struct {
	id   string
	data []byte
}

func (r *Repo) object(name string) (object, error) {
	if strings.ContainsAny(name, "\r\n\x00") {
		return object{}, ErrNoRevision
	}
	b, err := r.takeBatch()
	if err != nil {
		return object{}, err
	}
	defer func() { r.batches.idle <- b }()
	return b.ask(name)
}

func (b *batch) ask(name string) (object, error) {
	if _, err := io.WriteString(b.requests, name+"\n"); err != nil {
		return object{}, b.ended()
	}
	header, err := b.answers.ReadString('\n')
	if err != nil {
		return object{}, b.ended()
	}
	words := strings.Fields(header)
	size, err := strconv.Atoi(words[len(words)-1])
	if err != nil { // "missing" or "ambiguous"
		return object{}, ErrNoRevision
	}
	if size > files.MaxSize {
		_, _ = b.answers.Discard(size + 1) // the next caller meets any error
		return object{}, files.ErrTooLarge
	}
	data := make([]byte, size+1)
	if _, err := io.ReadFull(b.answers, data); err != nil {
		return object{}, b.ended()
	}
	return object{words[0], data[:size]}, nil
}
