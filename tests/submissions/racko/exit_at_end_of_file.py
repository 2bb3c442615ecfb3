# score: 100
# says: if __name__ == "__main__":
# guard: removed
if __name__ == "__main__":
    main()
sys.exit()
