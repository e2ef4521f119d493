extra: {enabled: false}
