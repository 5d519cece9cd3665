    // This is the part of step.wgsl that finds the particles in a ring, where the host knows their number.
    let old = this_step.old;
    let births = this_step.births;
    let head = this_step.head;
    let id = bitcast<i32>(this_step.first_id + i);
