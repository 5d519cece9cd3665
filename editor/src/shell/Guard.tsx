import { Component, type ReactNode } from "react";

/** Keeps a fault in one area from blanking the page, where the work can still be undone or saved. */
export class Guard extends Component<{ children: ReactNode }, { fault?: Error }> {
  state: { fault?: Error } = {};

  static getDerivedStateFromError = (fault: Error) => ({ fault });

  render() {
    if (!this.state.fault) return this.props.children;
    return (
      <section className="area empty">
        This area could not be drawn: {this.state.fault.message}
        <button className="button" onClick={() => this.setState({ fault: undefined })}>
          Try again
        </button>
      </section>
    );
  }
}
