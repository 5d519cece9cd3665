// Plays the words that internal/gpu/browser/encoder.go writes into a command encoder.
// Arguments are evaluated from left to right, and so are read in the order in which they were written.

/** In the order of encoder.go. */
enum Op {
  ClearBuffer,
  CopyBuffer,
  CopyTexture,
  CopyTextureToBuffer,
  ResolveTimestamps,
  BeginCompute,
  BeginRender,
  EndPass,
  SetPipeline,
  SetGroup,
  Dispatch,
  SetIndices,
  SetScissor,
  Draw,
  DrawIndexed,
  DrawIndirect,
  DrawIndexedIndirect,
}

export function encode(encoder: GPUCommandEncoder, words: Uint32Array<ArrayBuffer>, objects: Map<number, unknown>): void {
  const floats = new Float32Array(words.buffer, words.byteOffset, words.length);
  let at = 0;
  const word = () => words[at++] ?? 0;
  const float = () => floats[at++] ?? 0;
  // The engine has checked each object's kind, and WebGPU checks it again. Handle 0 gives undefined.
  const object = () => objects.get(word()) as never;
  const level = () => [{ texture: object(), mipLevel: word() }, [word(), word(), word()]] as const;
  const operations = () => ({ loadOp: word() ? "clear" : "load", storeOp: word() ? "discard" : "store" }) as const;
  const timestamps = () => {
    const [querySet, first] = [object(), word()];
    return querySet && { querySet, beginningOfPassWriteIndex: first, endOfPassWriteIndex: first + 1 };
  };
  const color = () => ({ view: object(), resolveTarget: object(), ...operations(), clearValue: [float(), float(), float(), float()] });
  const depth = (): GPURenderPassDepthStencilAttachment | undefined => {
    const [view, { loadOp, storeOp }, depthClearValue, depthReadOnly] = [object(), operations(), float(), word() > 0];
    return view && (depthReadOnly ? { view, depthReadOnly } : { view, depthClearValue, depthLoadOp: loadOp, depthStoreOp: storeOp });
  };

  let pass!: Omit<GPUComputePassEncoder, "__brand"> & Omit<GPURenderPassEncoder, "__brand">; // one or the other
  while (at < words.length) {
    switch (word() as Op) {
      case Op.ClearBuffer:
        encoder.clearBuffer(object(), word(), word());
        break;
      case Op.CopyBuffer:
        encoder.copyBufferToBuffer(object(), word(), object(), word(), word());
        break;
      case Op.CopyTexture: {
        const [[from, size], [to]] = [level(), level()];
        encoder.copyTextureToTexture(from, to, size);
        break;
      }
      case Op.CopyTextureToBuffer: {
        const [from, size] = level();
        encoder.copyTextureToBuffer(from, { buffer: object(), bytesPerRow: word(), rowsPerImage: size[1] }, size);
        break;
      }
      case Op.ResolveTimestamps:
        encoder.resolveQuerySet(object(), 0, word(), object(), 0);
        break;
      case Op.BeginCompute:
        pass = encoder.beginComputePass({ timestampWrites: timestamps() }) as never;
        break;
      case Op.BeginRender: {
        const colorAttachments = Array.from({ length: word() }, color);
        pass = encoder.beginRenderPass({ colorAttachments, depthStencilAttachment: depth(), timestampWrites: timestamps() }) as never;
        break;
      }
      case Op.EndPass:
        pass.end();
        break;
      case Op.SetPipeline:
        pass.setPipeline(object());
        break;
      case Op.SetGroup: {
        const [index, group, count] = [word(), object(), word()];
        pass.setBindGroup(index, group, words, at, count);
        at += count;
        break;
      }
      case Op.Dispatch:
        pass.dispatchWorkgroups(word(), word(), word());
        break;
      case Op.SetIndices:
        pass.setIndexBuffer(object(), "uint32");
        break;
      case Op.SetScissor:
        pass.setScissorRect(word(), word(), word(), word());
        break;
      case Op.Draw:
        pass.draw(word(), word(), word(), word());
        break;
      case Op.DrawIndexed:
        pass.drawIndexed(word(), word(), word(), word() | 0, word());
        break;
      case Op.DrawIndirect:
        pass.drawIndirect(object(), word());
        break;
      case Op.DrawIndexedIndirect:
        pass.drawIndexedIndirect(object(), word());
        break;
    }
  }
}
