// How a draw of one generator finds its elements. merged.wgsl is the other way.

fn procgen_find(number: u32) -> procgen_Found {
    var element = number;
    if procgen_draw.order_step > 0u {
        element = procgen_order[number * procgen_draw.order_step];
    }
    return procgen_Found(true, element, procgen_draw.instances.first + element * procgen_draw.instances.stride, 0u);
}

fn procgen_enter(place: u32) {}
