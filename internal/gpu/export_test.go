package gpu

import "time"

// SetPatience shortens the time limit on a wait.
func (d *Device) SetPatience(patience time.Duration) { d.waiter.patience = patience }
