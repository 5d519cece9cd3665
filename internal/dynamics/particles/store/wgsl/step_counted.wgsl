    // This is the part of step.wgsl that finds the particles where only the GPU knows their number.
    // The host's numbers only say whether this dispatch is for the old particles or for a batch.
    var old = 0u;
    var births = 0u;
    var head = 0u;
    if this_step.births == 0u {
        old = counters.count;
    } else {
        births = counters.batch;
        head = counters.count - births;
    }
    let id = bitcast<i32>(counters.born.x - births + i);
