package batch

import (
	_ "embed"
	"fmt"
	"slices"

	"github.com/procgen/procgen/internal/digest"
	"github.com/procgen/procgen/internal/gpu"
)

//go:embed jobs.wgsl
var jobsSource string

const (
	threads = 64 // as in jobs.wgsl
	// longestChain bounds a member's queued jobs, which one workgroup runs in turn.
	longestChain = 32
)

// A Kernel is what the members of a crew have in common.
type Kernel struct {
	Label  string
	Stage  Stage
	Source string   // WGSL that defines work, as jobs.wgsl describes
	Words  int      // of a sheet
	Tables []uint32 // which Source reads as tables
}

// A crew is the members whose jobs are dispatched together.
type crew struct {
	key           digest.Key
	number, words int
	stage         Stage
	members       int
	kernel        *gpu.Kernel
	tables        *gpu.Buffer
	group         *gpu.Group
	memory, jobs  *gpu.Buffer // that group binds
}

// A Member is one source of jobs. The zero Member has joined nothing.
type Member struct {
	seat   *Seat
	crew   *crew
	number int // the crew's
	home   Block
	sheet  []uint32 // as the GPU will have it, once the first job has filled it

	queue       *queue // of the latest job, which is at last
	round       uint64
	last, chain int
}

// Join returns a member of the crew of a key. It calls describe only if there is none yet.
func (s *Seat) Join(d *gpu.Device, key digest.Key, describe func() (Kernel, error)) (Member, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.known[key]
	if c == nil {
		k, err := describe()
		if err == nil {
			c, err = s.muster(d, key, k)
		}
		if err != nil {
			return Member{}, err
		}
	}
	home, err := s.allocate(d, c.words)
	if err != nil {
		return Member{}, err
	}
	c.members++
	return Member{seat: s, crew: c, number: c.number, home: home, sheet: make([]uint32, 0, c.words)}, nil
}

func (b *Batch) muster(d *gpu.Device, key digest.Key, k Kernel) (c *crew, err error) {
	c = &crew{key: key, words: k.Words, stage: k.Stage}
	c.kernel, err = d.Kernel(gpu.KernelDesc{Label: k.Label, Workgroup: threads,
		Source:  fmt.Sprintf("const SHEET = %du;\nconst SMALL = %du;\n%s%s", k.Words, Small, jobsSource, k.Source),
		Entries: []gpu.Entry{{Kind: gpu.Uniforms, Size: 16}, {Kind: gpu.ReadStorage}, {Kind: gpu.ReadStorage}, {Kind: gpu.Storage}}})
	if err != nil {
		return nil, err
	}
	if c.tables, err = d.NewBufferFrom("a pool's tables", gpu.Bytes(k.Tables)); err != nil {
		c.kernel.Release()
		return nil, err
	}
	if c.number = slices.Index(b.crews, nil); c.number < 0 {
		c.number, b.crews = len(b.crews), append(b.crews, nil)
	}
	if b.known == nil {
		b.known = map[digest.Key]*crew{}
	}
	b.crews[c.number], b.known[key] = c, c
	return c, nil
}

func (b *Batch) disband(c *crew) {
	c.group.Release()
	c.tables.Release()
	c.kernel.Release()
	b.crews[c.number] = nil
	delete(b.known, c.key)
}

// Joined reports whether m belongs to a crew.
func (m *Member) Joined() bool { return m.crew != nil }

// Queued reports whether m has jobs that wait to be dispatched.
func (m *Member) Queued() bool { return m.queue != nil && m.queue.round == m.round }

// Leave makes m the zero Member. Its queued jobs still run.
func (m *Member) Leave() {
	if m.Joined() {
		m.seat.mu.Lock()
		m.crew.members--
		m.seat.freed = append(m.seat.freed, m.home)
		m.seat.mu.Unlock()
	}
	*m = Member{}
}

// A Lane collects the jobs that one goroutine queues.
type Lane struct {
	queues []*queue // by crew

	// Words is memory in which that goroutine may put a job together.
	Words []uint32
	_     [64]byte // keeps lanes out of each other's cache lines
}

// A queue is a lane's jobs for one crew, laid out as jobs.wgsl reads them.
type queue struct {
	starts, words []uint32
	round         uint64 // counts the times that it has been emptied
	_             [72]byte
}

// Begin returns an empty list for Push.
func (m *Member) Begin() []uint32 { return m.seat.lane().Words[:0] }

// Push queues a job, whose sheet begins with words and is otherwise that of the one before. The first gives all of it.
func (m *Member) Push(words []uint32) error {
	const usualStarts, usualWords = 64, 4096
	lane := m.seat.lane()
	lane.Words = words
	for len(lane.queues) <= m.number {
		lane.queues = append(lane.queues, &queue{})
	}
	q := lane.queues[m.number]
	if q.words == nil && lane == m.seat.Lane {
		q.starts, q.words = make([]uint32, 0, usualStarts), make([]uint32, 0, usualWords)
	}
	if m.queue == q && m.round == q.round {
		q.words[m.last] = uint32(len(q.words) - m.last)
	} else {
		q.starts, q.words = append(q.starts, uint32(len(q.words))), append(q.words, m.home.At)
		m.queue, m.round, m.chain = q, q.round, 0
	}
	m.last, m.chain = len(q.words), m.chain+1
	job, known := append(q.words, 0, 0), len(m.sheet)
	m.sheet = m.sheet[:max(known, len(words))]
	for i, word := range words {
		if m.sheet[i] != word || i >= known {
			m.sheet[i], job = word, append(job, uint32(i), word)
		}
	}
	job[m.last+1], q.words = uint32((len(job)-m.last-2)/2), job
	if m.seat.Lane == nil || m.chain == longestChain {
		return m.seat.Settle()
	}
	return nil
}

// A run is one dispatch. Its first two members are Run in jobs.wgsl.
type run struct {
	first, count uint32
	crew         *crew
}

// dispatch empties some lanes.
func (b *Batch) dispatch(lanes ...*Lane) (err error) {
	for stage := range stages {
		b.words, b.runs = b.words[:0], b.runs[:0]
		for _, c := range b.crews {
			if c != nil && c.stage == stage {
				b.collect(c, lanes)
			}
		}
		if err == nil && len(b.runs) > 0 {
			err = b.record(stage)
		}
	}
	return err
}

// collect appends where each of a crew's members starts, and then their jobs.
func (b *Batch) collect(c *crew, lanes []*Lane) {
	first, count := len(b.words), 0
	for _, lane := range lanes {
		if c.number < len(lane.queues) {
			count += len(lane.queues[c.number].starts)
		}
	}
	if count == 0 {
		return
	}
	b.runs = append(b.runs, run{uint32(first), uint32(count), c})
	b.words = slices.Grow(b.words, count)[:first+count]
	for _, lane := range lanes {
		if c.number >= len(lane.queues) {
			continue
		}
		q := lane.queues[c.number]
		for _, start := range q.starts {
			b.words[first] = uint32(len(b.words)) + start
			first++
		}
		b.words = append(b.words, q.words...)
		q.starts, q.words = q.starts[:0], q.words[:0]
		q.round++
	}
}

func (b *Batch) record(stage Stage) (err error) {
	jobs, memory := b.jobs[stage], b.Memory()
	if size := 4 * len(b.words); jobs == nil || jobs.Size() < size {
		if jobs, err = b.device.NewBuffer("a pool's jobs", 2*size); err != nil {
			return err
		}
		b.jobs[stage].Release()
		b.jobs[stage] = jobs
	}
	jobs.Write(0, gpu.Bytes(b.words))
	for i := range b.runs {
		r := &b.runs[i]
		c := r.crew
		if c.memory != memory || c.jobs != jobs {
			c.group.Release()
			if c.group, err = c.kernel.NewGroup(jobs, c.tables, memory); err != nil {
				c.memory = nil
				return err
			}
			c.memory, c.jobs = memory, jobs
		}
		c.kernel.Dispatch(threads*int(r.count), c.group.With(gpu.BytesOf(r)[:8]))
	}
	return nil
}
