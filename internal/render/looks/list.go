package looks

import "github.com/procgen/procgen/internal/gpu"

// A deviceList is instance records that a look's own kernel writes.
type deviceList struct {
	records, count *gpu.Buffer
	most, stride   int // an upper bound on its records, and the words in each

	group *gpu.Group // writes this list
	bound [6]gpu.Resource
}

// reserve makes room for records, and loses what the list held if it must grow.
func (l *deviceList) reserve(device *gpu.Device, records, stride int) (err error) {
	if l.count == nil {
		if l.count, err = device.NewBuffer("record count", 4); err != nil {
			return err
		}
	}
	if bytes := 4 * max(records, 1) * stride; l.records == nil || bytes > l.records.Size() {
		room := max(bytes, min(bytes+bytes/2, device.Limits().BufferSize)&^3)
		grown, err := device.NewBuffer("instance records", room)
		if err != nil {
			return err
		}
		l.records.Release()
		l.records = grown
	}
	l.most, l.stride = records, stride
	return nil
}

func (l *deviceList) release() {
	l.group.Release()
	l.records.Release()
	l.count.Release()
}
