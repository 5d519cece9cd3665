import { useState, type ReactNode } from "react";
import { useUI } from "../state/ui";
import { IconButton } from "./IconButton";

interface Props {
  title: string;
  children: ReactNode;
  action?: string;
  /** Does the work. The signal is raised if the dialog is closed meanwhile, and a failure is shown in it. */
  onSubmit?(signal: AbortSignal): Promise<void>;
}

export const closeDialog = () => useUI.setState({ dialog: undefined });

const showModal = (dialog: HTMLDialogElement | null) => {
  dialog?.showModal();
  dialog?.querySelector("input")?.select();
  dialog?.querySelector("input")?.focus();
};

export function Dialog({ title, children, action, onSubmit }: Props) {
  const [work, setWork] = useState<AbortController>();
  const [fault, setFault] = useState("");
  const close = () => {
    work?.abort();
    closeDialog();
  };
  const submit = () => {
    const started = new AbortController();
    setWork(started);
    setFault("");
    onSubmit?.(started.signal).then(closeDialog, (error: Error) => {
      setWork(undefined);
      setFault(error.message);
    });
  };
  return (
    <dialog ref={showModal} aria-label={title} onClose={close} onKeyDown={(event) => event.stopPropagation()}>
      <header>
        <h2>{title}</h2>
        <IconButton icon="close" label="Close" onClick={close} />
      </header>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          submit();
        }}
      >
        {children}
        {fault && <pre className="fault">{fault}</pre>}
        {action && (
          <button className="button primary" disabled={work !== undefined}>
            {work ? "Working…" : action}
          </button>
        )}
      </form>
    </dialog>
  );
}
