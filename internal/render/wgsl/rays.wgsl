// The offset across the image: at 1 m ahead for a perspective camera.
fn across(in_clip: vec2f) -> vec3f {
    let at = in_clip + scene.projection[2].xy;
    return scene.camera_right * (at.x / scene.projection[0].x) + scene.camera_up * (at.y / scene.projection[1].y);
}
