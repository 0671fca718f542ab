import gc


def run() -> None:
    # A run is short and keeps nearly all that it allocates. Collecting as usual would take a fifth of its time.
    gc.set_threshold(100_000)
    try:
        from cgconfig.cli import main

        main()
    except KeyboardInterrupt:  # during the imports; the commands catch their own
        raise SystemExit(130) from None
    finally:
        gc.freeze()  # spares the collection at exit


if __name__ == "__main__":
    run()
