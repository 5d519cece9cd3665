    // The particle in `slot` is old, and ages and moves, or else is born.
    {{.Declare}}

    if i < old {
        // Dead particles are loaded and stored like live ones. Then no load waits for another, and whole cache lines are written.
        {{.LoadOld}}
        var was = lead;
        if i < mortal {
            {{.LoadMortal}}
            was = lead;
            {{.Age}}
        }
        if lead >= 0.0 {
            {{.Move}}
        }
        {{.StoreOld}}
    } else {
        let nth = i - old;
        let parent = this_step.parent_base + (this_step.row[1].z + nth / max(this_step.row[1].w, 1u)) * {{.ParentStride}}u;
        {{.Birth}}
        {{.Age}}
        if lead >= 0.0 {
            {{.MoveNew}}
        }
        {{.StoreNew}}
    }
