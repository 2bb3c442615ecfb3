# score: 100
# says: if __name__ == "__main__":
# guard: removed
main()
