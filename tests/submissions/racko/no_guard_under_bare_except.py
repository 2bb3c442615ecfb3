# score: 100
# says: if __name__ == "__main__":
# guard: removed
try:
    main()
except SystemExit:
    raise
except:
    sys.exit(1)
